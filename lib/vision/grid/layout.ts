/** Where an art grid lies in a larger picture. */
export interface Layout {
  /** The grid's top left corner, in the picture's pixels. */
  readonly x: number;
  readonly y: number;
  /** The side of an art pixel in the picture's pixels, often fractional. */
  readonly cell: number;
  /** The size of the grid in art pixels. */
  readonly width: number;
  readonly height: number;
}
