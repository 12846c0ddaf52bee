import createClient from "openapi-fetch";
import type { paths } from "./hooks.js";

const [baseUrl, key, webhook_url] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });

const made = await client.POST("/internal/webhook-subscriptions", {
  body: {
    franchise_id: "f-1", subscriber_name: "First", webhook_url, events: ["order.*"],
    protocol: "hmac", is_suspended: true, headers: { "X-Key": "k" },
    auth: { type: "basic", username: "u", password: "p" },
  },
});
await client.PATCH("/internal/webhook-subscriptions/{id}", {
  params: { path: { id: made.data!.id } },
  body: { subscriber_name: "Renamed" },
});
for (const number of [0, 1, 2]) {
  await client.POST("/internal/events", {
    body: { type: "order.paid", franchise_id: "f-1", ordering_key: "o-1", data: { number } },
  });
}
let cursor: string | undefined;
do {
  const { data } = await client.GET("/internal/events", { params: { query: { limit: 2, cursor } } });
  for (const event of data!.data) console.log(event.id);
  cursor = data!.next_cursor ?? undefined;
} while (cursor);
const explained = await client.GET("/internal/explain", { params: { query: { q: "o-1" } } });
console.log(explained.data!.events[0].verdicts[0].verdict);
