import { InputError } from '../../base/errors';
import { DEFAULT_OUTPUT, OUTPUT_CHOICES, type OutputSettings, writesMesh } from '../../formats/settings';
import { OUTPUT_FORMATS, type OutputFormat, OUTPUTS } from '../registry/formats';

export const EXPORT_CHOICES = { format: OUTPUT_FORMATS, ...OUTPUT_CHOICES };

export interface ExportSettings extends OutputSettings {
  readonly format: OutputFormat;
}

export const DEFAULT_EXPORT: ExportSettings = { format: 'nvdb', ...DEFAULT_OUTPUT };

export function checkSettings(settings: ExportSettings): void {
  for (const [name, choices] of Object.entries<readonly string[]>(EXPORT_CHOICES)) {
    const value = settings[name as keyof typeof EXPORT_CHOICES];
    if (!choices.includes(value))
      throw new InputError(`The ${name} must be one of ${choices.join(', ')}, not ${value}.`);
  }
  OUTPUTS[settings.format].check?.(settings);
}

/** Whether the file depends on which points the steps leave. */
export function writesSurvivors(settings: ExportSettings): boolean {
  const { format, points } = settings;
  return (
    format === 'npz' || (OUTPUTS[format].options.includes('points') && points !== 'centres' && !writesMesh(settings))
  );
}
