"""Talking to Kafka's brokers.

options      how every client connects and signs in
tokens       access tokens for OAUTHBEARER
connections  why signing in failed
consumers    the consumers, with every use of kafka-python's private names
read_only    a client that joins no group, for a caller who waits for the answer
newest       the newest records of some topics
topics       the names of the topics
"""
