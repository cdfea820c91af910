#!lua
-- KEYS: a key for each entry. ARGV: a lease, then a value and a lifetime for each key.
-- A change to a link deletes its lease, so what was read before the change is not stored.
-- A lifetime of 0 only gives the lease back.
for index, key in ipairs(KEYS) do
  if redis.call('GET', key) == ARGV[1] then
    local value, lifetime = ARGV[2 * index], ARGV[2 * index + 1]
    if lifetime == '0' then
      redis.call('DEL', key)
    else
      redis.call('SET', key, value, 'PX', lifetime)
    end
  end
end
return 1
