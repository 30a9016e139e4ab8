#!/bin/sh
# Has a real API server, on loopback, check each overlay. No pod runs.
# Needs etcd, kube-apiserver, kubectl and openssl on PATH.
set -eu
manifests=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
cd "$work"
pids=
trap 'kill -9 $pids 2>/dev/null; rm -rf "$work"' EXIT
trap 'exit 1' INT TERM

port=${VALIDATE_PORT:-32390}
etcd=http://127.0.0.1:$((port + 1))
token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >tokens.csv
openssl genrsa -out accounts.key 2048 2>/dev/null

etcd --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
  --listen-peer-urls "http://127.0.0.1:$((port + 2))" >etcd.log 2>&1 &
pids=$!
kube-apiserver --etcd-servers "$etcd" --secure-port "$port" --bind-address 127.0.0.1 \
  --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir certs \
  --token-auth-file tokens.csv --authorization-mode RBAC --service-cluster-ip-range 10.0.0.0/24 \
  --service-account-key-file accounts.key --service-account-signing-key-file accounts.key \
  --service-account-issuer https://localhost >server.log 2>&1 &
pids="$pids $!"

ask() {
  kubectl --kubeconfig /dev/null --cache-dir cache --server "https://127.0.0.1:$port" \
    --certificate-authority certs/apiserver.crt --token "$token" "$@"
}

tries=0
until ask get --raw /readyz >/dev/null 2>&1; do
  tries=$((tries + 1))
  [ $tries -lt 120 ] || { tail etcd.log server.log; exit 1; }
  sleep 1
done

# The namespace warns of anything below the restricted Pod Security level, and a warning fails the run.
ask apply -f "$manifests/namespace.yaml"
for overlay in "$manifests"/overlays/*; do
  ask apply --dry-run=server --validate=strict --warnings-as-errors -k "$overlay"
done
echo 'The API server accepts every overlay.'
