-- uses blocks
-- Adds up to ARGV[1] new messages to their block of time, and to the index of every filter that they match.
-- Returns how many it read.
local entries = redis.call('XRANGE', EVENTS, '(' .. (redis.call('GET', INDEXED) or '0'), '+', 'COUNT', ARGV[1])
if #entries == 0 then return 0 end

local function millisecond(id) return tonumber(string.match(id, '%d+')) end

local touched = {}
local function add_to_indexes(id, message)
  local zones = type(message.zones) == 'table' and message.zones or {}
  zones[#zones + 1] = ''
  for _, camera in ipairs({message.camera, ''}) do
    for _, kind in ipairs({message.type, ''}) do
      for _, zone in ipairs(zones) do
        local filter = camera .. ':' .. kind .. ':' .. tostring(zone)
        if filter ~= '::' then
          redis.pcall('XADD', INDEX .. filter, id, '', '')  -- fails if a zone is named twice
          touched[INDEX .. filter] = id
        end
      end
    end
  end
end

local block = read_block(redis.call('RPOP', BLOCKS))
local function add_to_block(id, second)
  if block and block.size >= BLOCK_SIZE then
    redis.call('RPUSH', BLOCKS, block_text(block))
    block = nil
  end
  block = block or {first = id, earliest = second, latest = second, size = 0}
  block.last, block.size = id, block.size + 1
  if second < block.earliest then block.earliest = second end
  if second > block.latest then block.latest = second end
end

for _, entry in ipairs(entries) do
  local readable, message = pcall(cjson.decode, entry[2][2])
  if readable and type(message) == 'table' and type(message.camera) == 'string' and type(message.type) == 'string' then
    add_to_indexes(entry[1], message)
    add_to_block(entry[1], string.match(tostring(message.time), '^%d+-%d+-%d+T%d+:%d+:%d+') or '0')
  end
end
if block then redis.call('RPUSH', BLOCKS, block_text(block)) end
redis.call('SET', INDEXED, entries[#entries][1])

-- Forget what the stream has forgotten.
local oldest = millisecond(redis.call('XRANGE', EVENTS, '-', '+', 'COUNT', 1)[1][1])
for index, id in pairs(touched) do
  redis.call('XTRIM', index, 'MINID', '~', oldest)
  redis.call('ZADD', INDEXES, millisecond(id), index)
end
for _, index in ipairs(redis.call('ZRANGEBYSCORE', INDEXES, '-inf', oldest - 1, 'LIMIT', 0, 100)) do
  redis.call('UNLINK', index)
  redis.call('ZREM', INDEXES, index)
end
local first = read_block(redis.call('LINDEX', BLOCKS, 0))
while first and millisecond(first.last) < oldest do
  redis.call('LPOP', BLOCKS)
  first = read_block(redis.call('LINDEX', BLOCKS, 0))
end
return #entries
