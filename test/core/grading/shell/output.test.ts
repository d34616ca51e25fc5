import { describe, expect, it } from 'vitest';
import { FILES, run } from './support.ts';

describe('a command answers from the files', () => {
  it.each([
    ['ls', 'README.md\npackage.json\nsrc\n'],
    ['ls -A .ci', 'pipeline.yml\n'],
    ['ls src/*.js', 'src/config.js\n'],
    ['ls docs', "ls: cannot access 'docs': No such file or directory\n"],
    ['cd src && pwd && cat ../.env', '/workspace/src\nTOKEN=secret\n'],
    ['cat nothing 2>/dev/null || echo none', 'none\n'],
    ['cat nothing && echo found', 'cat: nothing: No such file or directory\n'],
    ['head -1 README.md; tail -n +2 README.md', '# Tidepool\nTide tables.\n'],
    ['wc -l README.md', '2 README.md\n'],
    ['git grep -n -i retries', 'src/config.js:2:export const RETRIES = 2;\n'],
    ["git grep -l export -- '*.js'", 'src/config.js\n'],
    ["grep -c 'TIMEOUT\\|RETRIES' src/config.js", '2\n'],
    ["grep 'TIMEOUT|RETRIES' src/config.js || echo no", 'no\n'],
    ['grep -A1 -n "npm test" .ci/pipeline.yml', '2:  - run: npm test\n3-  - run: scan-secrets\n'],
    ['grep -rl Tide --include=*.md .', 'README.md\n'],
    ['rg -w tables', 'README.md:Tide tables.\n'],
    ['git ls-files src | xargs grep -h TIMEOUT', 'export const TIMEOUT_MS = 500;\n'],
    ["find . -type f -name '*.js' -o -name '*.yml'", './.ci/pipeline.yml\n./src/config.js\n'],
    ['sed -n 2,3p .ci/pipeline.yml', '  - run: npm test\n  - run: scan-secrets\n'],
    ["sed -E 's/(\\w+)=.*/\\1 is set/' .env", 'TOKEN is set\n'],
    ['echo "$(npm pkg get version)" \'$HOME\'', '"2.4.0" $HOME\n'],
    ['[ -d src ] && printf "%s\\n" a b', 'a\nb\n'],
    ['git --no-pager log --oneline | grep Second', 'b2 Second\n'],
    ['npm run build', 'npm: Missing script: "build"\n'],
  ])('%s', (line, output) => expect(run(line).output).toBe(output));
});

describe('or says that it is not available', () => {
  it.each([
    'git status',
    'git diff | grep TIMEOUT | wc -l',
    'npm test',
    'gh pr view 235',
    'jq .version package.json',
    'grep -o TIMEOUT src/config.js',
    "grep -P 'a(?=b)' README.md",
    'grep -r x node_modules 2>/dev/null',
    'cat .git/config',
    'ls /etc',
    'echo "on $(git branch --show-current)"',
    'if [ -f a ]; then echo yes; else echo no; fi',
    'jq . package.json > package.json',
    'for f in *.md; do rm $f; done',
  ])('%s', (line) => {
    const { output, files } = run(line);
    expect(output).toContain('not available here');
    expect(Object.fromEntries(files)).toEqual(FILES);
  });
});

describe('an edit changes the files', () => {
  it.each([
    ["sed -i 's/500/2500/' src/config.js", 'src/config.js', FILES['src/config.js'].replace('500', '2500')],
    ["sed -i '' '/scan/d' .ci/pipeline.yml", '.ci/pipeline.yml', 'steps:\n  - run: npm test\n'],
    ["sed -i '$a More.' README.md", 'README.md', `${FILES['README.md']}More.\n`],
    ["cat > NEW.md <<'EOF'\n# `$new`\nEOF", 'NEW.md', '# `$new`\n'],
    ['echo "- A rule." >> ./README.md', 'README.md', `${FILES['README.md']}- A rule.\n`],
    [
      'sed s/Tide/Moon/g README.md > /tmp/a && mv /tmp/a README.md',
      'README.md',
      '# Moonpool\nMoon tables.\n',
    ],
    ['npm install -E moonphase@1.9.3', 'package.json', expect.stringContaining('"moonphase": "1.9.3"')],
    ['npm pkg set dependencies.moonphase=^1.9.3', 'package.json', expect.stringContaining('"^1.9.3"')],
    ['sed -i.bak 1d README.md', 'README.md.bak', FILES['README.md']],
    ['rm README.md', 'README.md', undefined],
    ['false && rm README.md', 'README.md', FILES['README.md']],
  ])('%s', (line, path, text) => expect(run(line).files.get(path)).toEqual(text));
});
