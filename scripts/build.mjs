// Builds dist/: compiled source, generated parsers, browser scripts, assets and the tests.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import esbuild from 'esbuild';
import peggy from 'peggy';
import { bundleHomeAssistant } from './bundle-home-assistant.mjs';
import { expandFields } from './form-fields.mjs';
import { BUILD_STAMP, ROOT, sourceFiles } from './project.mjs';

const ASSET = /\.(html|css|json|yaml|pl)$/;

process.chdir(ROOT);
fs.rmSync('dist', { recursive: true, force: true });
const files = sourceFiles();
const isTest = (file) => file.startsWith(`test${path.sep}`);

function write(file, content) {
  const target = path.join('dist', file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, content);
}

function bundleForBrowser(file) {
  const options = { entryPoints: [file], bundle: true, write: false, format: 'iife', target: 'es2022' };
  return esbuild.buildSync(options).outputFiles[0].text;
}

/** Node-RED wants a node's editor script and styles inside the HTML file that lies beside its runtime file. */
function withEditorScript(file) {
  const script = path.join(path.dirname(file), 'editor.browser.ts');
  const html = expandFields(fs.readFileSync(file, 'utf8'));
  if (!fs.existsSync(script)) return html;
  const styles = files
    .filter((name) => name.endsWith('.css') && name.startsWith(path.dirname(file) + path.sep))
    .map((name) => `<style>\n${fs.readFileSync(name, 'utf8')}</style>\n`);
  return `<script type="text/javascript">\n${bundleForBrowser(script)}</script>\n${styles.join('')}${html}`;
}

for (const file of files.filter((name) => !isTest(name))) {
  if (file.endsWith('.peggy')) {
    const parser = peggy.generate(fs.readFileSync(file, 'utf8'), { output: 'source', format: 'commonjs' });
    write(file.replace(/\.peggy$/, '.js'), parser);
  } else if (file.endsWith('.html')) {
    write(file, withEditorScript(file));
  } else if (path.basename(file) === 'page.browser.ts') {
    write(file.replace(/\.ts$/, '.js'), bundleForBrowser(file));
  } else if (path.dirname(file) === 'icons') {
    // Node-RED looks for icons beside each node's file only. Reports take them from dist/icons.
    const node = path.parse(file).name.replace(/^shakedown-/, '');
    write(path.join('nodes', node, file), fs.readFileSync(file));
    write(file, fs.readFileSync(file));
  } else if (ASSET.test(file)) {
    write(file, fs.readFileSync(file));
  }
}

esbuild.buildSync({
  entryPoints: files.filter((file) => isTest(file) && file.endsWith('.ts')),
  outbase: '.',
  outdir: 'dist',
  format: 'cjs',
  platform: 'node',
  sourcemap: true,
});

await bundleHomeAssistant();

const compiler = path.join('node_modules', '@typescript', 'native', 'bin', 'tsc');
const { status } = spawnSync(process.execPath, [compiler], { stdio: 'inherit' });
if (status !== 0) process.exit(1);
fs.chmodSync('dist/cli/main.js', 0o755);
fs.writeFileSync(BUILD_STAMP, '');
