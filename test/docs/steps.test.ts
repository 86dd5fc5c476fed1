import { format } from 'prettier';
import { expect, test } from 'vitest';
import { definitionOf, STEP_NAMES } from '../../src/engine/steps/step';
import { stepUsage } from '../../src/engine/steps/text';

const HEAD = `# Steps

A step changes a grid. In the page, choose one from **Add step**. On the command line, give it to \`--op\`. In the library,
call the method of its name. [Operations](operations.md) says what each does to a grid's values.

Square brackets mark what may be left out, and the last column gives its default. MIN, MAX and FACTOR may be given for
each axis, as in \`pad:-1,-1,0,1,1,0\` or \`coarsen:2,2,1\`.

| Step | Does | Values |
| --- | --- | --- |`;

function describe({ label, min, max, required, default: usual }) {
  const limits = min === undefined ? [] : [`${min} to ${max}`];
  const facts = [...limits, ...(required ? [] : [`default ${usual === false ? 'off' : usual}`])];
  return facts.length > 0 ? [`${label}: ${facts.join(', ')}`] : [];
}

function rowOf(op) {
  const { help, alias, parameters } = definitionOf(op);
  const does = alias ? `${help}. Also written \`${alias}\`` : help;
  return `| \`${stepUsage(op).replaceAll('|', '\\|')}\` | ${does} | ${Object.values(parameters).flatMap(describe).join('. ')} |`;
}

test('docs/steps.md is the table of the registry. `npx vitest run test/docs/steps -u` writes it', async () => {
  const page = await format([HEAD, ...STEP_NAMES.map(rowOf)].join('\n'), { parser: 'markdown' });
  await expect(page).toMatchFileSnapshot('../../docs/steps.md');
});
