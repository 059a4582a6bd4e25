// signal-exit 4 for every library in a bundle. The lock library expects version 3, whose export is the function itself,
// and which takes 5 ms to load `assert` and the streams.
const { onExit } = require('../node_modules/signal-exit');

module.exports = Object.assign(onExit, { onExit });
