// Safari before 16.4 has no CompressionStream. This is built apart, and loaded only when it is needed.

export { Gzip } from "fflate";
