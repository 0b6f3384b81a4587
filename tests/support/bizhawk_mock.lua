-- lua5.4 bizhawk_mock.lua SCRIPT LOG: runs SCRIPT with as much of BizHawk as it needs, on a "movie" that does what LOG says.
local script, source = ...
local rows = {}
for line in io.lines(source) do
    local frame, lag, count = line:match("^(%d+),(%d),(%d+)")
    if frame then
        rows[tonumber(frame)] = {lag = lag == "1", count = tonumber(count)}
    end
end

local now = tonumber(os.getenv("FIRST_FRAME") or 0)
emu = {
    framecount = function() return now end,
    frameadvance = function() now = now + 1 end,
    islagged = function() return rows[now].lag end,
}
movie = {length = function() return #rows end}
memory = {
    read_u32_be = function(address, domain)
        assert(address == 0xFE0C and domain == "68K RAM")
        return rows[now].count
    end,
}
dofile(script)
