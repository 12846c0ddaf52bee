"""Trying a Kafka source on the newest real records. Nothing is stored or committed.

trial     passes the records through the bridge's own steps, up to the one that stores
repeats   which of them that step would drop, or reject
notes     what else would keep the source from reading them
views     the answer
"""
