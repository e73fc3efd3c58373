-- A block is a run of messages: its first and last ids, and the earliest and latest of their times.
-- Ids alone cannot find a period: an id is the time of storing, which an outage or a wrong clock can part
-- from the message's time. Times are whole seconds of UTC in RFC 3339, which sort as text.
local BLOCK_SIZE = 500

local function block_text(block)
  return table.concat({block.first, block.last, block.earliest, block.latest, block.size}, ' ')
end

local function read_block(text)
  if not text then return nil end
  local first, last, earliest, latest, size = string.match(text, '(%S+) (%S+) (%S+) (%S+) (%S+)')
  return {first = first, last = last, earliest = earliest, latest = latest, size = tonumber(size)}
end
