// Says why the microphone does not work. Only the browser knows that.
export default function ({ parentElement }) {
  const show = (cause) => {
    for (const advice of parentElement.querySelectorAll("p")) advice.hidden = advice.id !== cause;
  };
  const devices = navigator.mediaDevices;
  if (!devices) return show("insecure");

  const causeOf = (error) => (error.name === "NotAllowedError" ? "refused" : "missing");
  // Streamlit's recorder does the asking, and tells nobody of the answer.
  devices.getUserMedia = async (wanted) => {
    try {
      const stream = await MediaDevices.prototype.getUserMedia.call(devices, wanted);
      show(null);
      return stream;
    } catch (error) {
      show(causeOf(error));
      throw error;
    }
  };
  return () => delete devices.getUserMedia;
}
