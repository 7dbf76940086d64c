// Joins the compiled modules in lib/ into a few files, lib/chunks/. Node.js takes longer to find and open a small file than to run it.
// A bundler would rename classes, and give each entry point its own copy of what they share. Here each module keeps its text and its
// scope, exists once, and runs when it is first required.
import * as fs from 'fs';
import { createRequire } from 'module';
import * as path from 'path';
import { groupBy } from '../src/common/objects';

/** A module is named by its path in lib/, such as `k8s/index.js`. */
interface Module {
  readonly text: string;
  /** What it requires as it loads. */
  readonly imports: readonly string[];
  /** What it requires inside a function. */
  readonly deferred: readonly string[];
}

const CHUNKS = 'chunks';
/** The folders of lib/ that jsii did not write. */
const BUILT_APART = /^(bundles|imports)[\\/]/;
const RELATIVE_REQUIRE = /(?<![.\w])require\(["'](\.[^"']*)["']\)/g;
const IN_FUNCTION = /^\s|=>/;
const SHEBANG = /^#!.*\n/;

/** As in Node.js, a module in a cycle sees the exports so far, and one that throws runs again the next time. */
const PRELUDE = `"use strict";
function once(run) {
  let loaded;
  return () => {
    if (loaded) return loaded;
    loaded = {};
    try {
      run.call(loaded, loaded);
    } catch (error) {
      loaded = undefined;
      throw error;
    }
    return loaded;
  };
}
`;

class Library {
  private readonly modules = new Map<string, Module>();
  private readonly chunks: Map<string, string[]>;
  private readonly chunkOf = new Map<string, string>();

  constructor(
    private readonly folder: string,
    entryPoints: readonly string[],
  ) {
    this.chunks = this.split(entryPoints);
    for (const [chunk, names] of this.chunks) for (const name of names) this.chunkOf.set(name, chunk);
  }

  /** The text of each chunk, by its path in lib/. */
  public chunkFiles(): [string, string][] {
    return [...this.chunks].map(([chunk, names]) => [`${CHUNKS}/${chunk}.js`, PRELUDE + names.map((name) => this.wrap(name)).join('')]);
  }

  /** What takes the place of an entry point. */
  public entryFile(name: string): string {
    const load = this.loadFrom(path.posix.relative(path.posix.dirname(name), CHUNKS), name);
    const shebang = SHEBANG.exec(this.read(name).text)?.[0];
    if (shebang) return `${shebang}${load};\n`;

    const exported = Object.keys(createRequire(__filename)(path.join(this.folder, name)));
    const forImport = `// Node.js finds the names for \`import\` by reading this line.\n0 && (module.exports = { ${exported.join(', ')} });`;
    return `module.exports = ${load};\n${forImport}\n`;
  }

  /** Modules share a chunk if they are always loaded together, so no program reads code that it would not have read before. */
  private split(entryPoints: readonly string[]): Map<string, string[]> {
    const starts = new Set(entryPoints);
    const loadedBy = new Map<string, string>();
    for (const start of starts) {
      const reached = new Set([start]);
      for (const name of reached) {
        const { imports, deferred } = this.read(name);
        for (const other of imports) reached.add(other);
        for (const other of deferred) starts.add(other);
        loadedBy.set(name, `${loadedBy.get(name) ?? ''} ${start}`);
      }
    }
    const groups = groupBy(loadedBy.keys(), (name) => loadedBy.get(name));
    return new Map([...groups.values()].map((names) => [names[0].replace(/\.js$/, '').replaceAll('/', '+'), names]));
  }

  private read(name: string): Module {
    const known = this.modules.get(name);
    if (known) return known;

    const text = fs.readFileSync(path.join(this.folder, name), 'utf8');
    if (/^module\.exports\b/m.test(text)) throw new Error(`lib/${name} is not as the compiler wrote it; run \`npm run compile\``);
    const lines = text.split('\n');
    const requiredIn = (some: string[]) => [...some.join('\n').matchAll(RELATIVE_REQUIRE)].map((match) => this.resolve(name, match[1]));
    const imports = requiredIn(lines.filter((line) => !IN_FUNCTION.test(line)));
    const deferred = requiredIn(lines.filter((line) => IN_FUNCTION.test(line)));
    this.modules.set(name, { text, imports, deferred });
    return { text, imports, deferred };
  }

  private resolve(from: string, specifier: string): string {
    const stem = path.posix.join(path.posix.dirname(from), specifier);
    const found = [`${stem}.js`, path.posix.join(stem, 'index.js')].find((name) => fs.existsSync(path.join(this.folder, name)));
    if (!found) throw new Error(`${from} requires ${specifier}, which is not a compiled module`);
    return found;
  }

  private wrap(name: string): string {
    const load = (other: string): string => {
      return this.chunkOf.get(other) === this.chunkOf.get(name) ? `module.exports["${other}"]()` : this.loadFrom('.', other);
    };
    const body = this.read(name)
      .text.replace(SHEBANG, '')
      .replace(RELATIVE_REQUIRE, (_, specifier) => load(this.resolve(name, specifier)))
      .replace(/\b__dirname\b/g, `require("path").join(__dirname, "../${path.posix.dirname(name)}")`);
    // The brackets around the function have V8 compile it at once, instead of reading it twice.
    return `exports["${name}"] = once((function (exports) {\n${body}\n}));\n`;
  }

  private loadFrom(wayToChunks: string, name: string): string {
    const way = wayToChunks.startsWith('.') ? wayToChunks : `./${wayToChunks}`;
    return `require("${way}/${this.chunkOf.get(name)}")["${name}"]()`;
  }
}

/** The files that package.json lets a user load or run. */
function entryPointsOf(root: string): string[] {
  const { exports, bin } = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
  const files = [...Object.values<{ default?: string }>(exports).flatMap((entry) => entry.default ?? []), ...Object.values<string>(bin)];
  return files.filter((file) => file.endsWith('.js')).map((file) => path.posix.relative('lib', file));
}

/** Replaces what the compiler wrote in a package's lib/. Modules that no entry point leads to are dropped. */
export function joinModules(root: string): void {
  const lib = path.join(root, 'lib');
  const entryPoints = entryPointsOf(root);
  const library = new Library(lib, entryPoints);
  const files = [...library.chunkFiles(), ...entryPoints.map((name) => [name, library.entryFile(name)])];

  for (const name of fs.readdirSync(lib, { recursive: true, encoding: 'utf8' })) {
    if (name.endsWith('.js') && !BUILT_APART.test(name)) fs.rmSync(path.join(lib, name));
  }
  fs.mkdirSync(path.join(lib, CHUNKS), { recursive: true });
  for (const [name, text] of files) fs.writeFileSync(path.join(lib, name), text);
}

if (require.main === module) joinModules(path.join(__dirname, '..'));
