import { asBytes } from '../../base/binary';
import type { ByteSource } from '../../base/bytes';
import { InputError } from '../../base/errors';
import { quote } from '../../base/naming';
import { byteText, truncated } from '../bytes/read';
import { attributesOf } from '../decode/fields';
import type { TableLayout } from '../decode/table';
import { DEGREES_NOTICE } from '../points/degrees';
import type { Job, PointFile } from '../points/pipeline';
import { type LineCursor, startOfText } from '../text/lines';
import { type Dialect, RowScanner } from '../text/scanner';

const MAX_HEADER_LINES = 12;
const column = (axis: number) => ({ type: 'f64', offset: 8 * axis, stride: 24 }) as const;
const TRIPLES: TableLayout = {
  storage: { format: 'f64' },
  hasAttributes: false,
  columns: { x: column(0), y: column(1), z: column(2) },
};

/** Passes the lines of a name and a number. ArcGIS writes them with the decimal mark of its user. */
async function readHeader(cursor: LineCursor): Promise<Partial<Record<string, number>>> {
  const entries = new Map<string, number>();
  for (let line = 0; line < MAX_HEADER_LINES && !cursor.atEnd; line++) {
    const text = byteText((await cursor.clone().next(1)).bytes).trim();
    const [, name, value] = /^(?!nan\b)([a-z_]+)\s+(\S+)$/i.exec(text) ?? [];
    if (!name) break;
    entries.set(name.toLowerCase(), Number(value.replace(',', '.')));
    await cursor.next(1);
  }
  return Object.fromEntries(entries);
}

/** An elevation raster: a point at the centre of each cell, row by row from the north. */
export async function openEsriRaster(source: ByteSource): Promise<PointFile> {
  const start = await startOfText(source);
  const { ncols = NaN, nrows = NaN, cellsize = NaN, dx = cellsize, dy = cellsize, ...rest } = await readHeader(start);
  const west = rest.xllcenter ?? (rest.xllcorner ?? NaN) + dx / 2;
  const south = rest.yllcenter ?? (rest.yllcorner ?? NaN) + dy / 2;
  const missing = rest.nodata_value ?? -9999;
  const cells = ncols * nrows;
  if (
    ![ncols, nrows].every((count) => Number.isSafeInteger(count) && count >= 0) ||
    !(dx > 0 && dy > 0) ||
    !Number.isFinite(west + south + dx + dy)
  )
    throw new InputError('its Esri raster header lacks its size, its lower left corner or its cell size');
  if (2 * cells - 1 > source.size - start.offset) throw truncated(`its ${cells} cells`);

  async function* jobs(): AsyncGenerator<Job> {
    const cursor = start.clone();
    let cell = 0;
    for await (const { bytes, firstLine } of cursor.blocks()) {
      const dialect: Dialect = { separator: ' ', decimalMark: bytes.includes(44) ? ',' : '.' };
      const scanner = new RowScanner(bytes, dialect, firstLine);
      const xyz = new Float64Array(3 * Math.min(cells - cell, bytes.length >> 1));
      let at = 0;
      while (scanner.nextRow()) {
        for (; scanner.hasField(); at += 3, cell++) {
          if (cell === cells) throw new InputError(`goes on at line ${scanner.line}, after its ${cells} cells`);
          if (!scanner.number(xyz, at + 2))
            throw new InputError(`line ${scanner.line}: ${quote(scanner.text())} is not a number`);
          xyz[at] = xyz[at + 2] === missing ? NaN : west + (cell % ncols) * dx;
          xyz[at + 1] = south + (nrows - 1 - Math.floor(cell / ncols)) * dy;
        }
      }
      const task = { decoder: 'table', bytes: asBytes(xyz.slice(0, at)), records: at / 3, layout: TRIPLES } as const;
      yield { task, progress: cell / cells };
    }
    if (cell < cells) throw truncated(`its ${cells} cells`);
  }
  const inDegrees = dx < 0.01 && Math.abs(west) <= 360 && Math.abs(south) <= 90 && Math.hypot(west, south) > 1;
  const notices = inDegrees ? [DEGREES_NOTICE] : [];
  return { info: { format: 'Esri ASCII raster', records: cells, ...attributesOf({}), up: 'z', notices }, jobs };
}
