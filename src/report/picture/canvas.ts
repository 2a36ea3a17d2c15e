import { encode } from 'fast-png';
import { forEachPixel } from './font.js';

export type Colour = readonly [red: number, green: number, blue: number];
export const WHITE: Colour = [255, 255, 255];

/** Pixels of up to 256 colours. Whatever is drawn covers what was there. */
export class Canvas {
  pixels: Uint8Array;
  private readonly palette: Colour[] = [WHITE];

  /** `place` gives the pixel of a point on the map. */
  constructor(
    readonly width: number,
    public height: number,
    private readonly place: (x: number, y: number) => [x: number, y: number],
  ) {
    this.pixels = new Uint8Array(width * height);
  }

  /** The value that pixels of this colour have. */
  ink(colour: Colour): number {
    const known = this.palette.indexOf(colour);
    return known >= 0 ? known : this.palette.push(colour) - 1;
  }

  /** With a round pen of this radius. A vertex without coordinates draws nothing. */
  polyline(line: number[], colour: Colour, pen: number): void {
    const ink = this.ink(colour);
    for (let at = 2; at < line.length; at += 2)
      this.segment(this.place(line[at - 2], line[at - 1]), this.place(line[at], line[at + 1]), ink, pen);
  }

  /** Fills what an odd number of the rings enclose. */
  polygon(rings: number[][], colour: Colour): void {
    const crossings = new Map<number, number[]>();
    for (const ring of rings) {
      for (let at = 2; at < ring.length; at += 2) {
        const [[x1, y1], [x2, y2]] = [this.place(ring[at - 2], ring[at - 1]), this.place(ring[at], ring[at + 1])];
        const end = Math.min(this.height, Math.round(Math.max(y1, y2)));
        for (let row = Math.max(0, Math.round(Math.min(y1, y2))); row < end; row++) {
          if (!crossings.has(row)) crossings.set(row, []);
          crossings.get(row)?.push(x1 + ((row + 0.5 - y1) * (x2 - x1)) / (y2 - y1));
        }
      }
    }
    for (const [row, xs] of crossings) {
      xs.sort((a, b) => a - b);
      for (let i = 1; i < xs.length; i += 2)
        this.box(Math.round(xs[i - 1]), row, Math.round(xs[i]) - Math.round(xs[i - 1]), 1, colour);
    }
  }

  /** This and `text` take pixels, and not points of the map. */
  box(left: number, top: number, width: number, height: number, colour: Colour): void {
    const [from, to] = [left, left + width].map((x) => Math.min(this.width, Math.max(0, x)));
    for (let row = top; row < top + height; row++)
      this.pixels.fill(this.ink(colour), row * this.width + from, row * this.width + to);
  }

  text(text: string, left: number, top: number, scale: number, colour: Colour): void {
    forEachPixel(text, (x, y) => this.box(left + x * scale, top + y * scale, scale, scale, colour));
  }

  /** Adds white rows at the bottom. */
  extend(rows: number): void {
    const { pixels } = this;
    this.height += rows;
    this.pixels = new Uint8Array(this.width * this.height);
    this.pixels.set(pixels);
  }

  toPng(): Uint8Array {
    const { width, height, pixels, palette } = this;
    return encode({ width, height, data: pixels, channels: 1, palette: palette.map((colour) => [...colour]) });
  }

  private segment([x1, y1]: number[], [x2, y2]: number[], ink: number, pen: number): void {
    const margin = pen + 1;
    if (Math.max(x1, x2) < -margin || Math.min(x1, x2) > this.width + margin) return;
    if (Math.max(y1, y2) < -margin || Math.min(y1, y2) > this.height + margin) return;
    const steps = Math.max(1, Math.ceil(Math.max(Math.abs(x2 - x1), Math.abs(y2 - y1))));
    // A report for another map may lie any distance away.
    if (steps > 4 * (this.width + this.height)) return;
    for (let step = 0; step <= steps; step++) {
      const x = x1 + ((x2 - x1) * step) / steps;
      const y = y1 + ((y2 - y1) * step) / steps;
      for (let row = Math.max(0, Math.floor(y - pen)); row <= y + pen && row < this.height; row++) {
        for (let column = Math.max(0, Math.floor(x - pen)); column <= x + pen && column < this.width; column++) {
          if (pen === 0 || (column + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2 <= pen * pen)
            this.pixels[row * this.width + column] = ink;
        }
      }
    }
  }
}
