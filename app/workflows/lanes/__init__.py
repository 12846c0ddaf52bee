"""Serving lanes: a lane is one subscription's queue of due deliveries, held by one worker at a time.

scheduling  decides what each lane does next, with no I/O
dispatcher  tells the scheduler what happened, and has its answers carried out by the four below
leases      takes, renews and releases leases
reading     reads what is due
sender      makes an attempt, which is in `attempts`
recorder    writes finished attempts down, in batches
listener    hears of new work and of changes
"""
