#!lua
-- One decision of the ledger. The mechanisms are those of domain/limit/meter.cpp.
--
-- KEYS: the clock, then for each charge the book of its allowance: a hash of states by subject.
-- ARGV: "spend" or "refund", then for each charge its subject, mechanism, limit, window, refill
-- and cost. Times are in milliseconds.
-- Gives {"done"}, {"full"}, or {"refused", which charge, the limit, what remains, the wait}.
--
-- No key has a TTL, since that would let Redis evict it. Instead BOOK:due holds the time at which
-- each meter is as good as new, and each decision drops a few such meters.
local MOST_SUBJECTS = 100000
local PERIODS, HEADROOM = 60, 2
local PARTS = 1000

-- Stands still while the server's time jumps back.
local function read_clock()
  local time = redis.call('TIME')
  local wall = time[1] * 1000 + math.floor(time[2] / 1000)
  local last = redis.call('HMGET', KEYS[1], 'wall', 'now')
  local now = (last[2] or 0) + math.max(0, wall - (last[1] or wall))
  redis.call('HSET', KEYS[1], 'wall', wall, 'now', now)
  return now
end

local now = read_clock()

-- The log is a sorted set by time. Each member is the total that had been spent before it, so what
-- the window holds is a subtraction.
local window = {}

function window.open(m)
  m.state.total = m.state.total or 0
  redis.call('ZREMRANGEBYSCORE', m.log, '-inf', now - m.window)
  m.start = tonumber(redis.call('ZRANGE', m.log, 0, 0)[1] or m.state.total)
  m.used = m.state.total - m.start
  m.memory = m.window
end

function window.spend(m)
  redis.call('ZADD', m.log, now, string.format('%016d', m.state.total))
  m.state.total = m.state.total + m.cost
end

function window.refund(m)
  m.state.total = m.state.total - math.min(m.cost, m.used)
  while tonumber(redis.call('ZRANGE', m.log, -1, -1)[1] or -1) >= m.state.total do
    redis.call('ZPOPMAX', m.log)
  end
end

function window.time_to_free(m, amount)
  local log = redis.call('ZRANGE', m.log, 0, amount - 1, 'WITHSCORES')
  local last = #log - 1
  while tonumber(log[last]) >= m.start + amount do last = last - 2 end
  return log[last + 1] + m.window - now
end

-- Counts in thousandths of a token, of which a millisecond brings back exactly `refill`.
local bucket = {}

function bucket.open(m)
  local state = m.state
  state.debt = math.max(0, (state.debt or 0) - (now - (state.at or now)) * m.refill)
  state.at = now
  m.used = math.ceil(state.debt / PARTS)
  m.memory = m.window
end

function bucket.spend(m) m.state.debt = m.state.debt + m.cost * PARTS end
function bucket.refund(m) m.state.debt = math.max(0, m.state.debt - m.cost * PARTS) end

function bucket.time_to_free(m, amount)
  return math.ceil((m.state.debt - (m.used - amount) * PARTS) / m.refill)
end

-- `periods` is what each one let through, the current one first.
local elastic = {time_to_free = window.time_to_free}

function elastic.open(m)
  window.open(m)
  local state = m.state
  state.began, state.periods = state.began or now, state.periods or {0}
  local ended = math.floor((now - state.began) / m.window)
  state.began = state.began + ended * m.window
  for _ = 1, math.min(ended, PERIODS + 1) do
    table.insert(state.periods, 1, 0)
    state.periods[PERIODS + 2] = nil
  end
  local past = 0
  for index = 2, #state.periods do past = past + state.periods[index] end
  m.limit = math.max(m.limit, math.floor(HEADROOM * past / PERIODS))
  m.memory = (PERIODS + 1) * m.window
end

function elastic.spend(m)
  window.spend(m)
  m.state.periods[1] = m.state.periods[1] + m.cost
end

function elastic.refund(m)
  window.refund(m)
  m.state.periods[1] = math.max(0, m.state.periods[1] - m.cost)
end

-- Its limit follows from what others have left of the meter before it, which is the whole.
local share = setmetatable({}, {__index = window})

function share.narrow(m, whole)
  local left = whole.limit - whole.used
  m.limit = m.cost > left and math.huge or math.floor((4 * (left + m.used) + 1) / 5)
end

local mechanisms = {window = window, bucket = bucket, elastic = elastic, share = share}

local function log_of(book, subject) return book .. ':log:' .. subject end

local function drop_blank_meters(book)
  local due = book .. ':due'
  for _, subject in ipairs(redis.call('ZRANGE', due, '-inf', now, 'BYSCORE', 'LIMIT', 0, 4)) do
    redis.call('HDEL', book, subject)
    redis.call('ZREM', due, subject)
    redis.call('UNLINK', log_of(book, subject))
  end
end

local function open(book, subject, mechanism, limit, length, refill, cost)
  drop_blank_meters(book)
  local stored = redis.call('HGET', book, subject)
  local m = {
    book = book, subject = subject, log = log_of(book, subject), kind = mechanisms[mechanism],
    limit = tonumber(limit), window = tonumber(length), refill = tonumber(refill),
    cost = tonumber(cost), is_new = not stored, state = stored and cmsgpack.unpack(stored) or {},
  }
  m.kind.open(m)
  return m
end

local function save(m)
  redis.call('HSET', m.book, m.subject, cmsgpack.pack(m.state))
  redis.call('ZADD', m.book .. ':due', now + m.memory, m.subject)
end

local function longest_refusal(meters)
  local worst
  for index, m in ipairs(meters) do
    if m.kind == share then share.narrow(m, meters[index - 1]) end
    local remaining = m.limit - m.used
    if m.cost > remaining then
      local wait = m.cost > m.limit and 2 ^ 53 or m.kind.time_to_free(m, m.cost - remaining)
      if not worst or wait > worst[5] then
        worst = {'refused', index, m.limit, math.max(remaining, 0), wait}
      end
    end
  end
  return worst
end

local action = ARGV[1]
local meters = {}
for index = 1, #KEYS - 1 do
  meters[index] = open(KEYS[index + 1], unpack(ARGV, 6 * index - 4, 6 * index + 1))
end

if action == 'spend' then
  local refusal = longest_refusal(meters)
  if refusal then return refusal end
  for _, m in ipairs(meters) do
    if m.is_new and redis.call('HLEN', m.book) >= MOST_SUBJECTS then return {'full'} end
  end
end
for _, m in ipairs(meters) do
  if action == 'spend' or not m.is_new then
    m.kind[action](m)
    save(m)
  end
end
return {'done'}
