"""Serving lanes. A lane is one subscription's queue of due deliveries, and one worker at a time holds it.

scheduling   decides what each lane does next, with no I/O
dispatcher   tells the scheduler what happened, and has the next four modules carry out its answers
leases       takes, renews and releases leases
reading      reads the deliveries that are due
sender       makes an attempt, with `attempts`
recorder     records finished attempts in batches
operations   runs those modules' statements, and keeps a locked lane from holding up the others
listener     listens for new work and for changes
task_counts  counts every send in a Celery task
"""
