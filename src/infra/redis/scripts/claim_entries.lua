#!lua
-- KEYS: the mark, then a key for each entry.
-- ARGV: the generation, the least position, a lease, its lifetime.
-- Gives each key's value, or nil where the lease was granted. Gives nothing if the mark is not
-- what the caller relies on.
local generation, position = string.match(redis.call('GET', KEYS[1]) or '', '^(%w+) (%d+)')
if generation ~= ARGV[1] or tonumber(position) < tonumber(ARGV[2]) then return {} end

local values = {}
for index = 2, #KEYS do
  values[index - 1] = redis.call('SET', KEYS[index], ARGV[3], 'NX', 'GET', 'PX', ARGV[4])
end
return values
