module.exports = ({ bundle }) => bundle('prices', require.resolve('@pydantic/genai-prices'));
