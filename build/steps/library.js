// The npm package's entry. Its declarations take seconds to make, so build/declarations.js does that for a package alone.
module.exports = ({ bundle }) => bundle('reaper', 'src/api/index.ts');
