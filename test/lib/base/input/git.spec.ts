import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { readAtRevision } from '../../../../lib/base/input/git';
import { repositoryWith } from '../../../support/git';
import { folderWith } from '../../../support/paths';

describe('a file at a git revision', () => {
  let folder, file;
  before(() => {
    folder = repositoryWith({ 'a b/é*.json': 'old' });
    fs.writeFileSync((file = path.join(folder, 'a b/é*.json')), 'new');
  });

  it('is read in a subfolder, through a link, and by any name of the commit', () => {
    fs.symlinkSync(file, path.join(folder, 'link'));
    assert.equal(readAtRevision(path.join(folder, 'link'), 'HEAD').text, 'old');
    for (const revision of ['before', ':/Start']) assert.equal(readAtRevision(file, revision).text, 'old');
  });

  it('is absent if the file is new', () => {
    fs.writeFileSync(path.join(folder, 'new.json'), '');
    assert.equal(readAtRevision(path.join(folder, 'new.json'), 'HEAD'), undefined);
  });

  it('is refused for what names no commit', () => {
    for (const revision of [
      'nowhere',
      '',
      '--all',
      '^HEAD',
      'HEAD~9',
      'HEAD..HEAD',
      'HEAD:a b',
      'HEAD; true',
    ])
      assert.throws(() => readAtRevision(file, revision), /git knows no revision/, revision);
  });

  it('says when there is no repository, or no git', () => {
    assert.throws(() => readAtRevision(path.join(folderWith({ f: '' }), 'f'), 'HEAD'), /git cannot give/);
    const { PATH } = process.env;
    process.env.PATH = folder;
    try {
      assert.throws(() => readAtRevision(file, 'HEAD'), /git is needed/);
    } finally {
      process.env.PATH = PATH;
    }
  });
});
