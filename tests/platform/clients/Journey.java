import java.util.*;
import org.openapitools.client.ApiClient;
import org.openapitools.client.api.*;
import org.openapitools.client.model.*;

public class Journey {
    public static void main(String[] arguments) throws Exception {
        var client = new ApiClient().setBasePath(arguments[0]);
        client.setBearerToken(arguments[1]);
        var subscriptions = new SubscriptionsApi(client);
        var events = new EventsApi(client);

        var made = subscriptions.createSubscription(new NewSubscription()
            .franchiseId("f-1").subscriberName("First").webhookUrl(arguments[2]).events(List.of("order.*"))
            .protocol(NewSubscription.ProtocolEnum.HMAC).isSuspended(true).headers(Map.of("X-Key", "k"))
            .auth(new NewSubscriptionAuth(new BasicAuth().type(BasicAuth.TypeEnum.BASIC).username("u").password("p"))));
        subscriptions.changeSubscription(made.getId(), new SubscriptionChange().subscriberName("Renamed"));
        for (int number = 0; number < 3; number++) {
            events.publishEvent(new EventInput()
                .type("order.paid").franchiseId("f-1").orderingKey("o-1").data(Map.of("number", number)), null);
        }
        String cursor = null;
        do {
            var page = events.listEvents(null, null, 2, cursor, null, null, null, null, null);
            page.getData().forEach(event -> System.out.println(event.getId()));
            cursor = page.getNextCursor();
        } while (cursor != null);
        System.out.println(events.explain("o-1").getEvents().get(0).getVerdicts().get(0).getVerdict());
    }
}
