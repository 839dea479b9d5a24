-- Stand-ins for the parts of Aseprite's API that the extension uses; any other member is an error.
-- JSON, PNG and folders are left to aseprite_check.ts, which answers each line with a Lua value.

local function literal(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local items, isList = {}, rawget(value, 1) ~= nil or next(value) == nil
  for key, item in (isList and ipairs or pairs)(value) do
    table.insert(items, (isList and "" or literal(key) .. ":") .. literal(item))
  end
  return (isList and "[%s]" or "{%s}"):format(table.concat(items, ","))
end

local function ask(...)
  print(literal { ... })
  io.stdout:flush()
  return assert(load("return " .. io.read("l")))()
end

local function strict(name, members, meta)
  meta = meta or {}
  meta.__index = meta.__index or function(_, key) error(name .. " has no " .. key, 2) end
  meta.__newindex = meta.__newindex or function(_, key) error(name .. " cannot set " .. key, 2) end
  return setmetatable(members, meta)
end

local function whole(n) return assert(math.tointeger(n), "not a whole number") end

local given = ask("setup")
local inTransaction, undoSteps, locked = false, 0, given.locked
local function change() assert(inTransaction, "a change outside the transaction") end

json = strict("json", { encode = literal, decode = function(text) return ask("decode", text) end })
ColorMode = strict("ColorMode", { RGB = 0, GRAY = 1, INDEXED = 2 })
function Point(x, y) return strict("Point", { x = whole(x), y = whole(y) }) end
function Rectangle(x, y, w, h)
  return strict("Rectangle", { x = whole(x), y = whole(y), width = whole(w), height = whole(h) })
end
function Color(c) return strict("Color", { red = c.r, green = c.g, blue = c.b, alpha = c.a }) end
function ImageSpec(spec) return strict("ImageSpec", spec) end

local stored = {}

local function newPalette(words)
  local palette = strict("Palette", {
    getColor = function(_, i)
      local word = words[i + 1]
      return Color { r = word & 255, g = word >> 8 & 255, b = word >> 16 & 255, a = word >> 24 }
    end,
    setColor = function(_, i, c)
      assert(words[i + 1], "no such index")
      words[i + 1] = c.red | c.green << 8 | c.blue << 16 | c.alpha << 24
    end,
    resize = function(_, count) for i = #words + 1, count do words[i] = 0xff000000 end end,
  }, { __len = function() return #words end })
  stored[palette] = words
  return palette
end
function Palette(other) return newPalette { table.unpack(stored[other]) } end

local function newImage(width, height, colorMode, clear)
  local data = {}
  local image = { width = width, height = height, colorMode = colorMode }
  local function at(x, y)
    assert(x >= 0 and x < width and y >= 0 and y < height, "outside the image")
    return y * width + x + 1
  end
  function image:getPixel(x, y) return data[at(x, y)] end
  function image:drawPixel(x, y, value) data[at(x, y)] = whole(value) end
  function image:clear() for i = 1, width * height do data[i] = clear end end
  function image:drawSprite(_, frame) table.move(given.renders[frame], 1, width * height, 1, data) end
  function image:pixels(box)
    box = box or Rectangle(0, 0, width, height)
    return coroutine.wrap(function()
      for y = box.y, box.y + box.height - 1 do
        for x = box.x, box.x + box.width - 1 do
          coroutine.yield(strict("Pixel", { x = x, y = y }, { __call = function() return data[at(x, y)] end }))
        end
      end
    end)
  end
  function image:shrinkBounds()
    local left, top, right, bottom = width, height, 0, 0
    for it in self:pixels() do
      if it() ~= clear then
        left, top = math.min(left, it.x), math.min(top, it.y)
        right, bottom = math.max(right, it.x + 1), math.max(bottom, it.y + 1)
      end
    end
    return Rectangle(left, top, right - left, bottom - top)
  end
  function image:isEmpty() return self:shrinkBounds().width <= 0 end
  image:clear()
  stored[image] = data
  return strict("Image", image)
end

function Image(a, b, c)
  if type(a) == "number" then return newImage(a, b, c, 0) end
  if b then
    local part = newImage(b.width, b.height, a.colorMode, 0)
    for it in a:pixels(b) do part:drawPixel(it.x - b.x, it.y - b.y, it()) end
    return part
  end
  if not rawget(a, "fromFile") then return newImage(a.width, a.height, a.colorMode, a.transparentColor) end
  local png = ask("png", a.fromFile)
  local image = newImage(whole(png.width), whole(png.height), ColorMode.RGB, 0)
  table.move(png.words, 1, #png.words, 1, stored[image])
  return image
end

local document = { durations = {}, tags = {}, cels = {}, layers = {} }
local sprite = {
  id = 7, width = given.width, height = given.height, colorMode = given.colorMode,
  transparentColor = given.transparent, palettes = { newPalette(given.palette) }, frames = {}, tags = {},
}

local function addFrame(number)
  document.durations[number] = 100
  sprite.frames[number] = strict("Frame", { frameNumber = number }, {
    __newindex = function(_, key, seconds)
      change()
      assert(key == "duration")
      document.durations[number] = math.floor(seconds * 1000)
    end,
  })
end

local function addTag(name, from, to)
  local state = { name = name, from = from, to = to, repeats = 0 }
  table.insert(document.tags, state)
  table.insert(sprite.tags, strict("Tag", {}, {
    __index = function(_, key)
      return assert(({
        name = state.name, frames = state.to - state.from + 1,
        fromFrame = sprite.frames[state.from], toFrame = sprite.frames[state.to],
      })[key], key)
    end,
    __newindex = function(_, key, value)
      change()
      state[({ name = "name", toFrame = "to", repeats = "repeats" })[key]] = value
    end,
  }))
  return sprite.tags[#sprite.tags]
end

function sprite:saveCopyAs(path) ask("save", path) end
function sprite:setPalette(palette) change() self.palettes[1] = palette end
function sprite:newTag(from, to) change() return addTag("Tag", from, to) end
function sprite:newLayer()
  change()
  table.insert(document.layers, strict("Layer", { name = "Layer" }))
  return document.layers[#document.layers]
end
function sprite:newEmptyFrame(number)
  change()
  assert(number == #self.frames + 1)
  addFrame(number)
  -- As DocApi::adjustTags does.
  for _, tag in ipairs(document.tags) do
    if number <= tag.to + 1 then tag.to = tag.to + 1 end
  end
end
function sprite:newCel(layer, frame, image, at)
  change()
  assert(layer == document.layers[1] and self.frames[frame] and image.colorMode == self.colorMode)
  table.insert(document.cels, { frame = frame, x = at.x, y = at.y, width = image.width, values = stored[image] })
end
strict("Sprite", sprite)
for number = 1, #given.renders do addFrame(number) end
addTag("mine", 1, #given.renders)

local function byte(shift) return function(word) return word >> shift & 255 end end
app = strict("app", {
  sprite = sprite, sprites = { sprite }, frame = sprite.frames[#sprite.frames],
  refresh = function() end,
  transaction = function(_, run)
    assert(app.sprite == sprite, "the transaction is on another sprite")
    if locked then
      locked = false
      error("The sprite is locked")
    end
    inTransaction = true
    run()
    inTransaction, undoSteps = false, undoSteps + 1
  end,
  command = strict("app.command", {
    CanvasSize = function(by)
      change()
      assert(by.ui == false and by.trimOutside == false)
      sprite.width, sprite.height = sprite.width + by.left + by.right, sprite.height + by.top + by.bottom
      for _, cel in ipairs(document.cels) do cel.x, cel.y = cel.x + by.left, cel.y + by.top end
    end,
  }),
  pixelColor = strict("app.pixelColor", {
    rgbaR = byte(0), rgbaG = byte(8), rgbaB = byte(16), rgbaA = byte(24),
    graya = function(value, alpha) return value | alpha << 8 end,
  }),
  fs = strict("app.fs", {
    pathSeparator = given.windows and "\\" or "/", tempPath = given.temp,
    fileName = function(path) return path:match("[^/]*$") end,
    joinPath = function(a, b) return a .. "/" .. b end,
    isFile = function(path) return ask("is", path, "isFile") end,
    isDirectory = function(path) return ask("is", path, "isDirectory") end,
    makeDirectory = function(path) return ask("mkdir", path) end,
  }),
})

if given.windows then
  function os.getenv(name) return given.windows[name] end
  function os.execute(line) return ask("cmd", line) end
end

local running, tick = false, nil
function Timer(options)
  tick = options.ontick
  return strict("Timer", { start = function() running = true end, stop = function() running = false end })
end

local main, widgets, messages = nil, {}, {}
function Dialog(options)
  local dialog, isMain = { data = {} }, type(options) == "table"
  for _, kind in ipairs { "entry", "combobox", "check", "label", "button", "separator", "newrow" } do
    dialog[kind] = function(self, widget)
      if widget and widget.id then
        widgets[widget.id] = widget
        if kind == "check" then self.data[widget.id] = widget.selected
        else self.data[widget.id] = widget.option or widget.text end
      elseif kind == "label" then
        table.insert(messages, widget.text)
      end
      return self
    end
  end
  function dialog:modify(changes) for key, value in pairs(changes) do widgets[changes.id][key] = value end end
  function dialog:show(how) assert(how.wait == false, "a dialog blocks the editor") end
  function dialog:close() options.onclose() end
  if isMain then main = dialog end
  return strict("Dialog", dialog)
end

local function press(id)
  assert(widgets[id].enabled ~= false, id .. " is disabled")
  widgets[id].onclick()
end

-- The user opens the dialog, fills it in, presses Animate, and goes to another sprite.
local menu
package.path = given.extension .. "/?.lua"
dofile(given.extension .. "/" .. given.script)
init(strict("Plugin", { preferences = {}, newCommand = function(_, command) menu = command end }))
assert(menu.onenabled())
menu.onclick()
for id, value in pairs(given.fields) do
  assert(widgets[id], id)
  main.data[id] = value
end
press("animate")
app.sprite = strict("Another sprite", {})
while running do
  local act = ask("tick", widgets.status.text)
  if act == "cancel" then press("cancel") end
  if act == "quit" then exit() end
  if act == "close sprite" then app.sprites = {} end
  if running then tick() end
end
if widgets.add.enabled then press("add") end

document.width, document.height, document.palette = sprite.width, sprite.height, stored[sprite.palettes[1]]
ask("end", {
  document = document, undoSteps = undoSteps, status = widgets.status.text,
  message = table.concat(messages), canAnimate = widgets.animate.enabled,
})
