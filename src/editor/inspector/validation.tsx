import { ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import type { StreamOptions } from '../../base/streams';
import type { ExportSettings } from '../../engine/export/settings';
import type { Recipe } from '../../engine/recipe';
import { bytesOf } from '../../formats/bytes/sources';
import { openNvdb } from '../../formats/nvdb/open';
import type { GridValidation } from '../../formats/nvdb/validate';
import { MAX_BLOB_BYTES } from '../export/download';
import { prepareFile } from '../export/saving';
import { runJob } from '../state/jobs';
import { recipeOf, useEditor } from '../state/store';

/** Writes the file and reads it back, as `voxleaf validate` would. */
async function validateExport(settings: ExportSettings, options: Required<StreamOptions>): Promise<GridValidation[]> {
  using file = await prepareFile(settings, options.signal);
  const { validate, validateFile } = await import('../../formats/nvdb/validate');
  const images = file.images ?? [];
  if (images.reduce((total, { size }) => total + size, 0) <= MAX_BLOB_BYTES) {
    const written = await new Response(file.stream(options)).blob();
    return await validateFile(await openNvdb(await bytesOf(written), 'The file'), options);
  }
  // Too large to hold, so each grid's bytes are checked as the GPU writes them.
  const results = [];
  for (const image of images) {
    const checks = await validate(image, options);
    results.push({ name: image.description.name, ok: checks.every(({ ok }) => ok), checks });
  }
  return results;
}

export function Validation({ settings }: { settings: ExportSettings }) {
  const [report, setReport] = useState<{ recipe: Recipe; settings: ExportSettings; grids: GridValidation[] }>();
  const isCurrent = useEditor((state) => recipeOf(state) === report?.recipe && settings === report.settings);
  const run = () =>
    runJob('Validating', async (options) =>
      setReport({ recipe: recipeOf(), settings, grids: await validateExport(settings, options) }),
    );
  if (!isCurrent) {
    return (
      <button type="button" className="button" onClick={() => void run()}>
        <ShieldCheck size={14} aria-hidden />
        Validate bytes
      </button>
    );
  }
  return report?.grids.map(({ name, ok, checks }, index) => (
    <div key={index} role="status">
      <h3 className={ok ? 'good' : 'bad'}>
        {name} is {ok ? 'valid' : 'not valid'}
      </h3>
      <ul className="checks">
        {checks.map((check) => (
          <li key={check.name}>
            <span className={check.ok ? 'good' : 'bad'}>{check.ok ? '✓' : '✗'}</span>
            <span>
              {check.name} <small>{check.detail}</small>
            </span>
          </li>
        ))}
      </ul>
    </div>
  ));
}
