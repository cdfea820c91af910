#!lua flags=no-writes
-- KEYS: a spill. ARGV: the bytes after which to stop.
-- Gives its first batches, as a record and a sequence each.
local batches, bytes = {}, 0
while bytes < tonumber(ARGV[1]) do
  local batch = redis.call('ZRANGE', KEYS[1], #batches, #batches, 'WITHSCORES')
  if #batch == 0 then break end
  table.insert(batches, batch)
  bytes = bytes + #batch[1]
end
return batches
