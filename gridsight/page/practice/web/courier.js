// The component that carries requests to Python and replies back. line.js is its other end.

export default function ({ parentElement, data, setStateValue }) {
  const send = (event) => setStateValue("request", event.detail);
  const arrived = !parentElement.hangUp;
  parentElement.hangUp?.();
  parentElement.hangUp = () => removeEventListener("gridsight-request", send);
  addEventListener("gridsight-request", send);
  dispatchEvent(new CustomEvent("gridsight-reply", { detail: { ...data, arrived } }));
  return parentElement.hangUp;
}
