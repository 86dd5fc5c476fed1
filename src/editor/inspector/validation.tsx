import { ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import type { ExportSettings } from '../../engine/export/settings';
import type { GridValidation } from '../../engine/plain';
import type { Recipe } from '../../engine/recipe';
import { requireSession } from '../state/connection';
import { runJob } from '../state/jobs';
import { recipeOf, useEditor } from '../state/store';

export function Validation({ settings }: { settings: ExportSettings }) {
  const [report, setReport] = useState<{ recipe: Recipe; settings: ExportSettings; grids: GridValidation[] }>();
  const isCurrent = useEditor((state) => recipeOf(state) === report?.recipe && settings === report.settings);
  const run = () =>
    runJob('Validating', async (options) => {
      const recipe = recipeOf();
      setReport({
        recipe,
        settings,
        grids: await requireSession().validateExport({ ...recipe, export: settings }, options),
      });
    });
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
