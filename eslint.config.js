import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// A folder imports only from those before it.
const layers = ['base', 'nvdb', 'gpu', 'readers', 'grid', 'writers', 'project', 'viewport', 'ui', 'cli'];

function importRule(layer) {
  const later = layers.slice(layers.indexOf(layer) + 1);
  const folders = layer === 'cli' ? ['viewport', 'ui'] : later;
  const patterns = [{ regex: `^(\\.\\./)+(${folders.join('|')})/`, message: `${layer}/ sits below that folder.` }];
  if (layer !== 'ui') patterns.push({ regex: '^react', message: 'Only ui/ uses React.' });
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  { ignores: ['dist', 'test-results', 'playwright-report', '.*/'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.node } },
    rules: {
      eqeqeq: 'error',
      // A `using` binding is used by its disposal.
      '@typescript-eslint/no-unused-vars': ['error', { ignoreUsingDeclarations: true, ignoreRestSiblings: true }],
    },
  },
  { files: ['src/ui/**'], extends: [reactHooks.configs.flat.recommended] },
  { files: ['test/**', 'e2e/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layers.map(importRule),
);
