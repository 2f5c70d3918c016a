import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const SUBJECTS = ['flow', 'epl', 'graph', 'classes'];
const ABOVE_LIB = ['api', 'bench', 'cli', 'composition', 'demo', 'monitor', 'nodes'];

/** Imports point one way; docs/architecture.md draws it. */
function forbidImports(files, folders) {
  const pattern = { regex: `^(\\.\\./)+(${folders.join('|')})(/|$)`, message: 'See docs/architecture.md.' };
  return { files, rules: { 'no-restricted-imports': ['error', { patterns: [pattern] }] } };
}

export default defineConfig(
  { ignores: ['dist', '.demo', 'test/**/fixtures'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error' } },
  {
    files: ['**/*.ts'],
    ignores: ['test/**', '**/*.browser.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-unsafe-argument': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
      '@typescript-eslint/no-unsafe-call': 'error',
      '@typescript-eslint/no-unsafe-member-access': 'error',
      '@typescript-eslint/no-unsafe-return': 'error',
    },
  },
  {
    files: ['**/*.ts'],
    ignores: ['test/**'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  forbidImports(['lib/**'], [...ABOVE_LIB, 'subjects']),
  ...SUBJECTS.map((subject) =>
    forbidImports(
      [`lib/subjects/${subject}/**`],
      [...ABOVE_LIB, ...SUBJECTS.filter((other) => other !== subject)],
    ),
  ),
  forbidImports(['monitor/**'], ['api', 'bench', 'cli', 'composition', 'demo', 'nodes']),
  forbidImports(['nodes/**'], ['api', 'bench', 'cli', 'demo']),
  forbidImports(['cli/**'], ['bench', 'demo', 'nodes']),
);
