// Wine finds a socket's owner by searching each process's Unix descriptors, but keeps those in its server, so
// GetExtendedTcpTable reports PID 0. A process that takes a descriptor for each of its sockets is reported as on Windows.
const koffi = require('node:module').createRequire(process.env.TEST_BACK_END)('koffi');

const getSocketName = koffi.load('ws2_32.dll').func('int getsockname(intptr, void *, void *)');
const takeDescriptor = koffi.load('ntdll.dll').func('int wine_server_handle_to_fd(intptr, uint32, void *, void *)');

module.exports = () => {
  for (let handle = 4; handle < 4096; handle += 4) {
    const isSocket = getSocketName(handle, Buffer.alloc(128), Int32Array.of(128)) === 0;
    if (isSocket) takeDescriptor(handle, 0, Buffer.alloc(4), null);
  }
};
