import axios, { type AxiosAdapter, type AxiosInstance } from 'axios';

/**
 * An axios instance with no defaults. axios merges them deeply into every call, which is three quarters of
 * its cost, and our adapter reads none of them: it is handed its headers, and hands back bytes.
 */
export function bareAxios(adapter: AxiosAdapter): AxiosInstance {
  const instance = axios.create();
  for (const name of Object.keys(instance.defaults)) Reflect.deleteProperty(instance.defaults, name);
  instance.defaults.adapter = adapter;
  return instance;
}
