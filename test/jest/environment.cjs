// jest's environment for Node.js, in which a process parses each module once instead of once for every test file.
// Each file still runs the modules anew, so files share no state.
const v8 = require('v8');
const vm = require('vm');
const { TestEnvironment } = require('jest-environment-node');

// Optimized code is thrown away after each file, so V8 is told to wait longer before it optimizes. That saves a fifth of the CPU time.
// Node.js 22 and later do not have the flag.
if (process.versions.node.startsWith('20.')) v8.setFlagsFromString('--interrupt-budget=1500000');

const { compileFunction } = vm;
/** V8's code cache for each file, with the source that it was made from. */
const compiled = new Map();

// jest has no option for a code cache, so it is added to the call with which jest compiles a module.
vm.compileFunction = (source, parameters, options) => {
  const known = compiled.get(options?.filename);
  if (known?.source === source) return compileFunction(source, parameters, { ...options, cachedData: known.cachedData });

  const result = compileFunction(source, parameters, { ...options, produceCachedData: true });
  compiled.set(options?.filename, { source, cachedData: result.cachedData });
  return result;
};

module.exports = TestEnvironment;
