"""Serving the endpoints that pull. No worker serves their lanes: the web process hands their deliveries over.

An offer is a delivery that a puller holds, until the puller acknowledges it or its visibility timeout ends.

requests  answers a pull or an acknowledgement, with the modules below
waiting   lets a pull wait for deliveries without a database connection
reading   reads a lane, and chooses the deliveries that may be offered
pacing    applies the rate limit
offering  builds their bodies, and stores the offers
settling  records an offer as delivered, or as failed
"""
