<script>
function tick() { return 5 }
</script>
