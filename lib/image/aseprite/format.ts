// The numbers of the .aseprite format, as ase-file-specs.md in Aseprite's source gives them.

export const FILE_MAGIC = 0xa5e0;
export const FRAME_MAGIC = 0xf1fa;
export const HEADER_BYTES = { file: 128, frame: 16, chunk: 6 } as const;

/** Chunk types. The two old palettes have 8 and 6 bits a channel. */
export const CHUNK = {
  oldPalette: 0x0004,
  oldPalette6Bit: 0x0011,
  layer: 0x2004,
  cel: 0x2005,
  tags: 0x2018,
  palette: 0x2019,
  userData: 0x2020,
  slice: 0x2022,
} as const;

/** Flags of the file: which opacity fields hold a value. */
export const FILE_FLAG = { layerOpacity: 1, groupOpacity: 2 } as const;
export const LAYER_FLAG = { visible: 1, editable: 2, background: 8, reference: 64 } as const;
export const CEL_TYPE = { raw: 0, linked: 1, compressed: 2 } as const;
export const SLICE_FLAG = { ninePatch: 1, pivot: 2 } as const;
export const USER_DATA_FLAG = { text: 1 } as const;
/** The directions of a tag, by their number. */
export const DIRECTIONS = ["forward", "reverse", "pingpong", "pingpong_reverse"] as const;

/** Ends the name of a layer that is no part of the frames, since a game draws it by itself. */
export const APART = " (apart)";

/** Begins the name of a slice that is a named point. */
export const POINT_SLICE = "point:";
