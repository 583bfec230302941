import time


def poll():
    time.sleep(1)


def send_invoice(order):
    return order.mail(attempts=3)
