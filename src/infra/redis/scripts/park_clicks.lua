#!lua
-- KEYS: the sizes of all spills by writer, then this writer's spill: its batches by sequence.
-- ARGV: the writer, the sequence that the spill must end with, then each batch's sequence and
-- record. Gives "done", "full", or "moved" if the spill ends otherwise.
local MOST_BYTES = 256 * 1024 * 1024

local last = redis.call('ZRANGE', KEYS[2], -1, -1, 'WITHSCORES')[2] or '0'
if tonumber(last) ~= tonumber(ARGV[2]) then return 'moved' end

local total = 0
for _, bytes in ipairs(redis.call('HVALS', KEYS[1])) do total = total + bytes end
if total >= MOST_BYTES then return 'full' end

for index = 3, #ARGV, 2 do
  redis.call('ZADD', KEYS[2], ARGV[index], ARGV[index + 1])
  redis.call('HINCRBY', KEYS[1], ARGV[1], #ARGV[index + 1])
end
return 'done'
