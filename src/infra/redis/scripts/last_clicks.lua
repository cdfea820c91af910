#!lua flags=no-writes
-- KEYS: a spill. Gives the sequence of its last batch, or 0.
return redis.call('ZRANGE', KEYS[1], -1, -1, 'WITHSCORES')[2] or '0'
