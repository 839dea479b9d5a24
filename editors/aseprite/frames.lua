-- Finds where a drawing stands on its canvas, and adds a run's frames at that place.

local frames = {}

local pixel = app.pixelColor

--- The box that spritereel trims a frame to: without faint pixels, or an opaque frame's backdrop.
function frames.drawingBounds(sprite, frameNumber)
  local image = Image(sprite.width, sprite.height, ColorMode.RGB)
  image:drawSprite(sprite, frameNumber)
  local least, most = 255, 0
  for it in image:pixels() do
    local alpha = pixel.rgbaA(it())
    least, most = math.min(least, alpha), math.max(most, alpha)
  end
  local backdrop = least * 2 > most and image:getPixel(0, 0)
  local left, top, right, bottom = image.width, image.height, 0, 0
  for it in image:pixels() do
    if it() ~= backdrop and pixel.rgbaA(it()) * 2 > most then
      left, top = math.min(left, it.x), math.min(top, it.y)
      right, bottom = math.max(right, it.x + 1), math.max(bottom, it.y + 1)
    end
  end
  if right == 0 then error("This frame is empty. Go to a drawing, and show its layers.", 0) end
  return { x = left, y = top, width = right - left, height = bottom - top }
end

--- The index that shows a colour. A missing colour is appended; a full palette gives its nearest.
local function indexOf(palette, transparent, r, g, b)
  local nearest, least = nil, math.huge
  for index = 0, #palette - 1 do
    local color = palette:getColor(index)
    local distance = (color.red - r) ^ 2 + (color.green - g) ^ 2 + (color.blue - b) ^ 2
    if index ~= transparent and color.alpha == 255 and distance < least then
      nearest, least = index, distance
    end
  end
  if least == 0 or #palette >= 256 then return nearest end
  palette:resize(#palette + 1)
  palette:setColor(#palette - 1, Color { r = r, g = g, b = b, a = 255 })
  return #palette - 1
end

--- A function from an opaque RGBA pixel to a pixel in the sprite's colour mode.
local function converter(sprite, palette)
  local known = {}
  return function(rgba)
    if sprite.colorMode == ColorMode.RGB then return rgba end
    local r, g, b = pixel.rgbaR(rgba), pixel.rgbaG(rgba), pixel.rgbaB(rgba)
    if sprite.colorMode == ColorMode.GRAY then
      return pixel.graya((299 * r + 587 * g + 114 * b) // 1000, 255)
    end
    known[rgba] = known[rgba] or indexOf(palette, sprite.transparentColor, r, g, b)
    return known[rgba]
  end
end

--- One cell of the sheet, trimmed, and its place in the cell. An empty cell gives nothing.
local function cutCel(sprite, sheet, cell, convert)
  local whole = Image(sheet, Rectangle(cell.x, cell.y, cell.w, cell.h))
  if whole:isEmpty() then return nil end
  local box = whole:shrinkBounds()
  local image = Image(ImageSpec {
    width = box.width,
    height = box.height,
    colorMode = sprite.colorMode,
    transparentColor = sprite.transparentColor,
  })
  image:clear()
  for it in whole:pixels(box) do
    if pixel.rgbaA(it()) > 0 then image:drawPixel(it.x - box.x, it.y - box.y, convert(it())) end
  end
  return image, box
end

--- Aseprite stretches a tag that ends on the last frame over frames added after it.
local function appendFrames(sprite, count)
  local last, closing = #sprite.frames, {}
  for _, tag in ipairs(sprite.tags) do
    if tag.toFrame.frameNumber == last then table.insert(closing, tag) end
  end
  for i = 1, count do sprite:newEmptyFrame(last + i) end
  for _, tag in ipairs(closing) do tag.toFrame = last end
  return last + 1
end

local function unusedTagName(sprite, wanted)
  local taken, name, number = {}, wanted, 1
  for _, tag in ipairs(sprite.tags) do taken[tag.name] = true end
  while taken[name] do
    number = number + 1
    name = wanted .. " " .. number
  end
  return name
end

--- Appends a run as a layer and a tag, in one undo step, with each frame's pivot on `job.foot`.
--- `cells` are the frames of spritesheet.json. Returns the tag, and whether the canvas hides art.
function frames.add(sprite, job, result, cells)
  local sheet = Image { fromFile = app.fs.joinPath(result.out, "spritesheet.png") }
  local count, tag, overflows = #result.durations, nil, false
  -- A transaction belongs to the active sprite, and the user may have gone to another.
  app.sprite = sprite
  app.transaction("Animate with spritereel", function()
    local palette = Palette(sprite.palettes[1])
    local convert = converter(sprite, palette)
    local first, layer = appendFrames(sprite, count), sprite:newLayer()
    local left, top, right, bottom = 0, 0, 0, 0
    for i = 1, count do
      local cell, pivot = cells[tostring(i - 1)], result.pivots[i]
      -- Aseprite cuts seconds down to whole milliseconds, and a float may fall just short.
      sprite.frames[first + i - 1].duration = (cell.duration + 0.5) / 1000
      local image, box = cutCel(sprite, sheet, cell.frame, convert)
      if image then
        local x = job.foot.x - math.floor(pivot.x) + box.x
        local y = job.foot.y - math.floor(pivot.y) + box.y
        sprite:newCel(layer, first + i - 1, image, Point(x, y))
        left, right = math.max(left, -x), math.max(right, x + box.width - sprite.width)
        top, bottom = math.max(top, -y), math.max(bottom, y + box.height - sprite.height)
      end
    end
    if #palette > #sprite.palettes[1] then sprite:setPalette(palette) end
    local name = unusedTagName(sprite, job.name)
    tag = sprite:newTag(first, first + count - 1)
    tag.name, layer.name = name, name
    tag.repeats = result.mode == "once" and 1 or 0
    overflows = left + top + right + bottom > 0
    if overflows and job.enlarge then
      app.command.CanvasSize {
        ui = false, left = left, top = top, right = right, bottom = bottom, trimOutside = false,
      }
    end
  end)
  app.frame = tag.fromFrame
  app.refresh()
  return tag, overflows and not job.enlarge
end

return frames
