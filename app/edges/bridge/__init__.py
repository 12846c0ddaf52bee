"""The Kafka bridge polls a batch, hands it to intake, and only then commits the offsets.

consumer  the loop
buffers   records that have been polled and not yet stored
batches   decoding the buffered records for intake
holds     partitions that cannot be read for now
offsets   each partition's position and committed offset
starts    where a partition that the group has never read begins
"""
