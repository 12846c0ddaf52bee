"""Serving lanes: a lane is one subscription's queue of due deliveries, held by one worker at a time.

dispatcher  leases lanes, reads what is due, and lets idle lanes go
starter     starts sends as far as each lane's limits and the worker's budgets allow
sending     makes one attempt
recorder    writes finished attempts down, in batches
"""
