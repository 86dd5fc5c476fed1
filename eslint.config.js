import js from '@eslint/js';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder imports only from those before it.
const layers = ['base', 'model', 'gpu', 'tree', 'ops', 'formats', 'engine', 'viewer', 'worker', 'editor', 'cli'];

// The editor holds nothing that lives on the GPU, because the engine and the viewer run in a worker.
const beyondSession = [
  { regex: '^(\\.\\./)+(gpu|tree|ops|formats)/', message: 'Ask the Session, or take plain data from engine/plain.' },
  {
    regex: '/engine/(device|engine|memory|evaluate/|library/|export/(export|formats|sieves)|session/(local-|overlays))',
    message: 'Ask the Session.',
  },
  {
    regex: '/(viewer/(create-viewer|gpu-painter|scene|stage|renderer)|worker/(host|hosted-view|main))$',
    message: 'Use the SessionView.',
  },
];

function importRule(layer) {
  const later = layers.slice(layers.indexOf(layer) + 1);
  const folders = layer === 'cli' ? ['viewer', 'worker', 'editor'] : later;
  const patterns = [{ regex: `^(\\.\\./)+(${folders.join('|')})/`, message: `${layer}/ sits below that folder.` }];
  if (layer === 'editor') patterns.push(...beyondSession);
  if (layer !== 'editor') patterns.push({ regex: '^react', message: 'Only editor/ uses React.' });
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const noCycles = {
  files: ['src/**'],
  plugins: { 'import-x': importX },
  settings: {
    'import-x/extensions': ['.ts', '.tsx'],
    'import-x/resolver-next': [createTypeScriptImportResolver()],
  },
  rules: { 'import-x/no-cycle': ['error', { ignoreExternal: true }] },
};

export default defineConfig(
  { ignores: ['dist', 'test-results', 'playwright-report', '.*/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: 'error',
      // An import of a value is a dependency at run time, and can make a cycle.
      '@typescript-eslint/consistent-type-imports': [
        'error',
        { fixStyle: 'inline-type-imports', disallowTypeAnnotations: false },
      ],
      '@typescript-eslint/no-import-type-side-effects': 'error',
      // A `using` binding is used by its disposal.
      '@typescript-eslint/no-unused-vars': ['error', { ignoreUsingDeclarations: true, ignoreRestSiblings: true }],
    },
  },
  { files: ['src/editor/**'], extends: [reactHooks.configs.flat.recommended] },
  { files: ['test/**', 'e2e/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layers.map(importRule),
  noCycles,
);
