#!lua flags=allow-oom
-- KEYS: the mark, then the entries that changed. ARGV: the mark as it was read, the new one.
-- Gives 0 if someone else has moved it since.
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
for index = 2, #KEYS do redis.call('DEL', KEYS[index]) end
redis.call('SET', KEYS[1], ARGV[2])
return 1
