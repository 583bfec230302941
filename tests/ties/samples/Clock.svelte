<script>
  export let zone = "UTC"

  function tick() {
    now = new Date()
  }
</script>

<p on:click={tick}>{now}</p>
