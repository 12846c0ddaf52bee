"""Trying a Kafka source on the newest real records. Nothing is stored or committed.

trial     passes the records through the bridge's own steps, up to the one that stores
repeats   finds the records that the storing step would drop or reject
erased    finds the records whose content was erased, and must be withheld
notes     names what else would keep the source from reading the records
views     shapes the reply
"""
