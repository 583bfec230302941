module Billing
  class Invoice < ApplicationRecord
    TAX_RATE = 0.2

    def self.overdue(days: 30)
      where("due < ?", days.ago)
    end

    def paid?
      return false if draft
      <<~SQL
        end
      SQL
    end

    def total=(value)
      @total = value
    end

    def net = total / (1 + TAX_RATE)

    class << self
      def build(
        order
      )
        new(order)
      end
    end

    private def notify
      lines.each do |line|
        line.touch
      end
    end
  end
end
