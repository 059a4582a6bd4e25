// signal-exit 4 for every library in a bundle. The lock library expects version 3, whose export is the function itself,
// and which takes 5 ms to load `assert` and the streams.
const { onExit } = require('../node_modules/signal-exit');
const { mayHandleInterrupts } = require('../src/reaper/kill/interrupts');

// signal-exit handles every fatal signal. In another's process, a lock that a signal leaves behind goes stale instead.
const onExitOfLocks = (release) => (mayHandleInterrupts() ? onExit(release) : process.on('exit', release));

module.exports = Object.assign(onExitOfLocks, { onExit });
