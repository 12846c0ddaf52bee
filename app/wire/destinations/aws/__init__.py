"""What the `sqs` and `s3` destinations share.

options   the keys and the region
clients   boto3's clients, cut off from the machine that they run on
refusals  the causes of AWS's errors
"""
