export const DOMAIN_QUERIES = {};
